"""A link's GET only shows a button, so that a preview or a prefetch does not use the link up."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from onceward.runtime.sign_ins import SESSION_SECONDS
from onceward.web.console.cookies import delete_cookie, set_cookie
from onceward.web.console.rendering import redirect, render
from onceward.web.console.visits import Console, Visit, error_page, signed_out_page


def sign_in(request: Request) -> Response:
    console, secret = Console.of(request), request.path_params["secret"]
    earlier = console.visit(request)
    if request.method != "POST":
        if link := console.sign_ins.find("link", [secret]):
            return render("sign_in.html", actor=link.actor)
        return _spent(request, earlier)
    try:
        console.check_origin(request)
    except HTTPException as error:
        return error_page(request, error)
    session = console.sign_ins.exchange(secret)
    if session is None:
        return _spent(request, earlier)
    response = sign_out(earlier) if earlier else redirect("/")
    set_cookie(response, session, SESSION_SECONDS, secure=console.is_over_https(request))
    return response


def sign_out(visit: Visit) -> Response:
    visit.console.sign_ins.end(visit.session)
    response = redirect("/")
    delete_cookie(response, visit.session)
    return response


def _spent(request: Request, visit: Visit | None) -> Response:
    return signed_out_page(request, "This link no longer works", 410, visit.viewer.actor if visit else None)
