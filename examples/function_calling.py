"""A plain function-calling loop, without MCP, against any OpenAI-compatible server such as llama.cpp's or Ollama.

pip install openai
python function_calling.py http://localhost:11434/v1 MODEL "why is the sky blue"
"""

import json
import sys

from openai import OpenAI
from openzim_fast import Library, ZimError

INSTRUCTIONS = "Look the question up first. Answer only from the passages, and give their [citations]."
TOOL = {
    "type": "function",
    "function": {
        "name": "look_up",
        "description": "Finds passages in offline reference archives. Pass the question as it was asked.",
        "parameters": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
    },
}
MOST_LOOKUPS = 3


def look_up(library: Library, arguments: str) -> str:
    """An error goes back to the model, which can then try again."""
    try:
        return library.ask(str(json.loads(arguments)["query"]), budget=2000).text
    except ZimError as error:
        return str(error)
    except (ValueError, KeyError, TypeError):
        return 'Give the arguments as {"query": "the question"}.'


def answer(question: str, client: OpenAI, model: str, library: Library) -> str:
    messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": question}]
    # A small model would often answer from memory, or never stop looking things up.
    for choice in ("required", *["auto"] * (MOST_LOOKUPS - 1), "none"):
        reply = client.chat.completions.create(
            model=model, messages=messages, tools=[TOOL], tool_choice=choice, temperature=0, max_tokens=400
        )
        message = reply.choices[0].message
        if not message.tool_calls:
            break
        messages.append(message)
        for call in message.tool_calls:
            print(f"Looking up {call.function.arguments}", file=sys.stderr)
            found = look_up(library, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": found})
    return message.content


if __name__ == "__main__":
    url, model, question = sys.argv[1:]
    with Library() as library:
        print(answer(question, OpenAI(base_url=url, api_key="unused"), model, library))
