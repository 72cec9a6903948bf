# How hypotheses from an LLM or from --operator are tested.
prior: 1.5  # their weight among the built-in arms
first: 30  # and the extra weight of their first trial
size: 0.2  # a neighborhood's first size, where it states none
neighborhood_seconds: 0.15  # time limits, where it states none
other_seconds: 2.0
bound_prior: 3.0  # their weight in the race for the bound, with --focus dual
cut_seconds: 3.0  # for proving one proposed cut
strikes: 3  # failed trials in a row after which one is withdrawn

# When and how an LLM is asked.
first_call: 1.0  # seconds; until then the cores look for a first solution and a relaxation to show it
pause: 3.0  # seconds between an answer and the next question, doubled by each consultation that yields nothing
stall_seconds: 5.0  # a stall is this long without a gain or an answer,
stall_share: 0.2  # and at least this share of the time elapsed
change: 0.05  # a relative gain since the last question that changes the picture
repairs: 2  # for each hypothesis
question_rounds: 2
reply_tokens: 16000
cases: 2
