"""The exchanges about one hypothesis: questions, the answer, and its repairs."""

from mipagent.llm.answer import read_answer
from mipagent.llm.meter import Meter
from mipagent.llm.prompt import Prompter, render
from mipagent.llm.questions import look_up
from mipagent.llm.record import Messages
from mipagent.llm.source import Failed, Source
from mipagent.llm.state import State
from mipagent.plain_text import as_yaml
from mipagent.proposals.bound_proposal import BoundProposal
from mipagent.proposals.proposal import Proposal

# Of a reply that was no answer, this many characters stay in the conversation.
KEPT_OF_REJECTED = 8000


class Conversation:
    def __init__(self, source: Source, meter: Meter, prompter: Prompter, messages: Messages) -> None:
        self.source, self._meter, self._prompter, self._messages = source, meter, prompter, messages
        self.repairs_left, self._rounds_left = prompter.rules.repairs, prompter.rules.question_rounds

    def hypothesis(self, state: State) -> Proposal | BoundProposal:
        """Raises `Failed` when the repairs are used up, and whatever the meter raises."""
        model = self._prompter.model
        while True:
            reply = self._meter.ask(self.source, self._messages)
            try:
                answer = read_answer(reply, model, self._prompter.code_allowed, self._prompter.side)
                if answer.hypothesis is None and self._rounds_left <= 0:
                    raise ValueError("no more questions can be asked")
            except ValueError as error:
                if self.repairs_left <= 0:
                    raise Failed(f"no usable answer: {error}") from None
                self.repairs_left -= 1
                self._add("assistant", reply.text[:KEPT_OF_REJECTED].strip() or "{}")
                self._add("user", render("rejected", cause=error))
                continue
            self._add("assistant", reply.text)
            if answer.hypothesis is not None:
                return answer.hypothesis
            self._rounds_left -= 1
            found = as_yaml(look_up(model, state, answer.questions))
            self._add("user", render("answers", answers=found, rounds=self._rounds_left))

    def report_fault(self, outcome: str, note: str) -> None:
        self.repairs_left -= 1
        self._add("user", render("repair", outcome=outcome, note=note))

    def _add(self, role: str, content: str) -> None:
        self._messages.append({"role": role, "content": content})
