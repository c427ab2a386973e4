"""What the routes have in common."""

from typing import Annotated

from fastapi import Body, Depends, Request, Response

from tieout.web.desk import Desk

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


OnDesk = Annotated[Desk, Depends(_desk)]
Text = Annotated[str, Body(embed=True)]
Number = Annotated[int, Body(embed=True)]
Ids = Annotated[list[str], Body(embed=True)]


def workbook_reply(content: bytes) -> Response:
    return Response(content, media_type=_XLSX)
