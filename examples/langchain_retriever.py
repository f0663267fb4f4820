"""The archives as a LangChain retriever, in a chain that answers from its passages.

pip install langchain-openai
python langchain_retriever.py http://localhost:11434/v1 MODEL "why is the sky blue"
"""

import sys

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnablePassthrough
from langchain_openai import ChatOpenAI
from openzim_fast import Library

PROMPT = "Answer only from these passages, and give their [citations].\n\n{passages}\n\nQuestion: {question}"


class ZimRetriever(BaseRetriever):
    library: Library
    limit: int = 4

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        answer = self.library.passages(query, limit=self.limit)
        return [
            Document(each.text, metadata={"source": each.cite_id, "title": each.title, "weak": answer.weak})
            for each in answer.passages
        ]


def quoted(documents: list[Document]) -> str:
    if not documents or documents[0].metadata["weak"]:
        return "No passage is likely to answer this. Say that you do not know."
    return "\n\n".join(f"[{each.metadata['source']}]\n{each.page_content}" for each in documents)


if __name__ == "__main__":
    url, model, question = sys.argv[1:]
    with Library() as library:
        inputs = {"passages": ZimRetriever(library=library) | quoted, "question": RunnablePassthrough()}
        chat = ChatOpenAI(base_url=url, api_key="unused", model=model, temperature=0, max_tokens=400)
        print((inputs | ChatPromptTemplate.from_template(PROMPT) | chat).invoke(question).content)
