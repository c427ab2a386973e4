"""Which assistant to consult, and for how long."""

from dataclasses import dataclass

from tieout.assistant.chat_client import ChatClient
from tieout.errors import InputError

KEY_VARIABLE = "TIEOUT_ASSISTANT_KEY"


@dataclass(frozen=True, slots=True)
class Assistant:
    """A model that can call tools, at an OpenAI-compatible endpoint such as Ollama's."""

    url: str
    """Such as "http://localhost:11434/v1". Any key is read from TIEOUT_ASSISTANT_KEY."""
    model: str
    seconds: float = 120.0
    """The most that one question may take."""
    requests: int = 8
    """The most that one question may make."""

    def __post_init__(self) -> None:
        if not self.client.model.strip():
            raise InputError("The assistant's model has no name. Give its name at that endpoint.")

    @property
    def client(self) -> ChatClient:
        return ChatClient(self.url, self.model, KEY_VARIABLE)

    @property
    def notice(self) -> str:
        """What leaves the program, for a front to show before it does."""
        return (
            f"Questions that tieout declines go to {self.model} at {self.client.host}, with the "
            "company's name and the figures, labels and sentences that it looks up."
        )
