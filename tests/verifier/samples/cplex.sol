<?xml version = "1.0" encoding="UTF-8" standalone="yes"?>
<CPLEXSolution version="1.2">
 <header problemName="depot.lp" solutionName="incumbent" objectiveValue="125.5"/>
 <linearConstraints>
  <constraint name="space" index="0" slack="26.25"/>
 </linearConstraints>
 <variables>
  <variable name="trucks" index="0" value="1"/>
  <variable name="late" index="1" value="0"/>
  <variable name="bulk" index="2" value="7"/>
  <variable name="parcels" index="3" value="5"/>
  <variable name="slack" index="4" value="0"/>
 </variables>
</CPLEXSolution>
