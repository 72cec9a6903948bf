"""A Transformers model with a LoRA adapter: loading it, sampling from it, and saving it."""

import os
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import peft
import torch
import transformers

from mipagent.capacity import usable_cores
from mipagent.evolve.grpo_grammar import Grammar, phrases
from mipagent.evolve.grpo_terms import ADAPTER, Sample, Settings
from mipagent.llm.record import Messages
from mipverify import InputError

RANK = 16


class TorchPolicy:
    def __init__(self, settings: Settings) -> None:
        torch.set_num_threads(settings.threads or usable_cores())
        torch.manual_seed(settings.seed)
        transformers.logging.disable_progress_bar()
        self._settings = settings
        try:
            self._tokenizer, self.model = _load(settings)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot load the model {settings.model}: {' '.join(str(error).split())[:300]}") from None
        self._stepper: Any = None

    @torch.no_grad()
    def sample(self, messages: Messages, count: int, seed: int) -> list[Sample]:
        tokenizer, end = self._tokenizer, self._tokenizer.eos_token_id
        prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=True)["input_ids"]
        parts = phrases(messages)
        grammar = Grammar(parts, partial(tokenizer.encode, add_special_tokens=False), end) if parts else None
        torch.manual_seed(seed)
        samples = []
        for row in self._generate(prompt, count, grammar):
            tokens = row[: row.index(end) + 1] if end in row else row
            choices = [grammar.allowed(tokens[:position]) for position in range(len(tokens))] if grammar else None
            text = tokenizer.decode(tokens, skip_special_tokens=True)
            samples.append(Sample(text, tokens, choices, len(prompt), cut_off=end not in tokens))
        return samples

    def _generate(self, prompt: list[int], count: int, grammar: Grammar | None) -> list[list[int]]:
        model, end = self.model.eval(), self._tokenizer.eos_token_id
        most = grammar.longest if grammar else self._settings.reply_tokens
        if len(prompt) + most > (context := getattr(model.config, "max_position_embeddings", float("inf"))):
            raise InputError(f"a prompt of {len(prompt)} tokens and a reply of {most} exceed the model's {context}")
        rows = torch.tensor([prompt] * count, device=model.device)
        # The prompt is most of the work, and a group reads it only once.
        cache = model(rows[:1, :-1], use_cache=True, logits_to_keep=1).cache
        cache.batch_repeat_interleave(count)
        written = model.generate(
            input_ids=rows,
            attention_mask=torch.ones_like(rows),
            cache=cache,
            use_cache=True,
            prefix_allowed_tokens_fn=grammar and (lambda _, row: grammar.allowed(row[len(prompt) :].tolist())),
            max_new_tokens=most,
            eos_token_id=end,
            pad_token_id=end,
            # The update takes the replies for draws from the plain softmax, so the model's own settings must not apply.
            do_sample=True,
            temperature=self._settings.temperature_for(grammar is not None),
            top_k=0,
            top_p=1.0,
            repetition_penalty=1.0,
        )
        return list(written[:, len(prompt) :].tolist())

    def update(self, messages: Messages, samples: Sequence[Sample], rewards: Sequence[float]) -> float:
        from mipagent.evolve.grpo_trainer import Stepper

        tuned = self._settings.tuned
        assert tuned is not None
        self._stepper = self._stepper or Stepper(self.model, self._tokenizer, self._settings, samples)
        before = self._weights()
        self._stepper.step(messages, samples, rewards)
        with tempfile.TemporaryDirectory(dir=tuned, prefix=".") as draft:
            self.model.save_pretrained(draft, save_embedding_layers=False)
            # The configuration marks the folder as an adapter, so it comes last.
            for name in (peft.utils.SAFETENSORS_WEIGHTS_NAME, ADAPTER):
                os.replace(Path(draft, name), tuned / name)
        return float(torch.linalg.vector_norm(self._weights() - before))

    def _weights(self) -> Any:
        return torch.cat([each.detach().flatten() for each in self.model.parameters() if each.requires_grad])


def _load(settings: Settings) -> tuple[Any, Any]:
    """The adapter is that in `tuned`, else that which `model` is, else a new one if there is anything to learn."""
    adapters = [folder for folder in (settings.tuned, Path(settings.model)) if folder and (folder / ADAPTER).exists()]
    base = _base(settings.model)
    if adapters and (other := _base(str(adapters[0]))) != base:
        raise ValueError(f"{adapters[0]} holds a tuning of {other}")
    tokenizer = transformers.AutoTokenizer.from_pretrained(base, trust_remote_code=False)
    if tokenizer.chat_template is None:
        raise ValueError("it has no chat template")
    device, dtype = ("cuda", torch.bfloat16) if torch.cuda.is_available() else ("cpu", torch.float32)
    model = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=dtype, trust_remote_code=False).to(device)
    if adapters:
        return tokenizer, peft.PeftModel.from_pretrained(model, adapters[0], is_trainable=settings.tuned is not None)
    if settings.tuned is None:
        return tokenizer, model
    lora = peft.LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules="all-linear", task_type="CAUSAL_LM")
    return tokenizer, peft.get_peft_model(model, lora)


def _base(model: str) -> str:
    """An adapter records its base, which must then be found from any working directory."""
    if Path(model, ADAPTER).exists():
        return str(peft.PeftConfig.from_pretrained(model).base_model_name_or_path)
    return str(Path(model).resolve()) if Path(model).is_dir() else model
