=obj= 125.5
trucks 1
bulk 7
parcels 5
