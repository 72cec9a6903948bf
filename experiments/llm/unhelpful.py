"""What a useless, a slow and a dead LLM cost. A scripted server on loopback plays all three.

python experiments/llm/unhelpful.py SOLU OUT MODEL... > experiments/llm/unhelpful.json
"""

import dataclasses
import json
import os
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from mipagent.bench.arms import AGENT, agent_arm
from mipagent.bench.comparison import compare
from mipagent.bench.inputs import find_models, read_known_values
from mipagent.bench.jobs import Limits
from mipagent.bench.runner import plan_jobs, run_jobs
from mipagent.bench.store import Store
from mipagent.proposals.operator_file import UNSTATED

LIMITS = Limits(budget=10, threads=2)
# The worst kind of useless: it is valid, so it is never withdrawn, and it uses up all the time that it gets.
BURN = "def construction(model, trial):\n    while trial.seconds_left:\n        pass\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        name = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["model"]
        if name == "slow":
            time.sleep(2 * LIMITS.budget)
        if name != "useless":
            return
        hypothesis = {**UNSTATED, "name": "burn", "action": "nothing", "kind": "construction", "code": BURN}
        message = {"role": "assistant", "content": json.dumps({"questions": [], "hypothesis": hypothesis})}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


def main(solu: Path, out: Path, *models: Path) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ["OPENAI_BASE_URL"] = f"http://127.0.0.1:{server.server_port}/v1"
    arms = [agent_arm(AGENT, None), *(agent_arm(name, None, [name]) for name in ("useless", "slow", "dead"))]
    runs = run_jobs(plan_jobs(find_models(models), arms, [0], LIMITS), Store(out))
    result = compare(runs, read_known_values(solu), AGENT)
    integrals = {m.name: {arm: each.score.primal_integral for arm, each in m.arms.items()} for m in result.models}
    overall = {arm: each.primal_integral for arm, each in result.overall.items()}
    print(json.dumps({**dataclasses.asdict(LIMITS), "overall": overall, "models": integrals}, indent=1))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
