import json

from mipagent.proposals.operator_file import UNSTATED

KEY = "sk-planted-0123456789"
JOBS, MACHINES = range(1, 7), range(1, 4)


def _profit(job, machine):
    return 5 if machine == (job - 1) % 3 + 1 else 1


def _sum(terms):
    return " + ".join(terms)


# Six jobs go to three machines, two to each, and one more on each is paid for as overtime.
# The optimum, 30, deals them out in turn. IN_BLOCKS, which fills one machine after another, earns 14.
MODEL = "\n".join(
    [
        "Maximize",
        f" profit: {_sum(f'{_profit(j, m)} assign({j},{m})' for j in JOBS for m in MACHINES)}",
        *(f" - 2 overtime({m})" for m in MACHINES),
        "Subject To",
        *(f" once({j}): {_sum(f'assign({j},{m})' for m in MACHINES)} = 1" for j in JOBS),
        *(f" load({m}): {_sum(f'assign({j},{m})' for j in JOBS)} - overtime({m}) <= 2" for m in MACHINES),
        "Bounds",
        *(f" overtime({m}) <= 1" for m in MACHINES),
        "Binary",
        *(f" assign({j},{m})" for j in JOBS for m in MACHINES),
        "End\n",
    ]
)


def construction(machine_of_job):
    return f"""
def construction(model, trial):
    assign = model.families["assign"]
    job, machine = assign.indices.T
    x = np.full(model.num_columns, np.nan)
    x[assign.columns] = machine == {machine_of_job}
    return x
"""


IN_BLOCKS, IN_TURN, OVERLOADED = construction("job // 2"), construction("job % 3"), construction("0")
BY_JOBS = {"grouping": None, "pick": "window", "families": ["assign"], "always_free": []}


def answer(code=None, kind="construction", **fields):
    hypothesis = {**UNSTATED, "name": "An idea!", "action": "try it", "kind": kind, "code": code, **fields}
    return json.dumps({"questions": [], "hypothesis": hypothesis})


def reply(text, finish="stop", tokens=100):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": tokens and {"total_tokens": tokens}}, {}


def refusal(status, message="no", **headers):
    return status, {"error": {"message": message}}, {name.replace("_", "-"): v for name, v in headers.items()}
