"""From a question to an answer: retrieve, propose, execute, choose."""
