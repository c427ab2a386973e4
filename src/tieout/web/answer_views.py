"""What the page is told of an answer. Everything is data: no markup is made, or passed on."""

from tieout.answering.answer import Answer
from tieout.export.answer_notes import assistant_note, quote_place
from tieout.export.answer_records import Record, fact_record, shown_answer, template
from tieout.report.records import last_step
from tieout.web.conversation import Conversation
from tieout.web.histories import History, nth


def answer_view(answer: Answer, history: History) -> Record:
    view = shown_answer(answer, history.report)
    return view | {
        "history": history.id,
        "question": answer.question.text,
        "template": template(answer),
        "shape": answer.query and answer.query.shape,
        "assistant": assistant_note(answer.assistant),
        "items": [answer_view(each, history) for each in answer.items],
        "quotes": [
            {
                "text": each["text"],
                "place": quote_place(each | {"section": last_step(each["section"])}),
            }
            for each in view["quotes"]
        ],
    }


def turn_view(conversation: Conversation, number: int) -> Record:
    turn = nth(conversation.turns, number)
    now = turn.versions[-1]
    return answer_view(now.answer, turn.history) | {
        "number": number,
        "template": now.template,
        "operands": [fact_record(fact, turn.history.report) for fact in now.operands],
        "given": turn.versions[0].answer.text if now.is_by_hand else None,
    }
