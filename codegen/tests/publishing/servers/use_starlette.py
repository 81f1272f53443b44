import socket

import uvicorn
from shop_errors import InputFault, ProblemError
from shop_errors.starlette import install, read_json
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route


async def order(request: Request) -> Response:
    if not isinstance((await read_json(request)).get("quantity"), int):
        raise ProblemError.for_faults([InputFault(["quantity"], "must be an integer")])
    return Response(status_code=201)


async def funds(_: Request) -> Response:
    raise ProblemError.insufficient_funds(balance=30, retry_after_header=60, instance="/accounts/7")


async def crash(_: Request) -> Response:
    raise ValueError("hunter2")


async def private(_: Request) -> Response:
    raise HTTPException(401, "hunter2", {"WWW-Authenticate": "Bearer"})


# An app within the app. It has no adapter of its own, and would show a traceback.
unadapted = Starlette(debug=True, routes=[Route("/funds", funds), Route("/crash", crash)])
routes = [
    Route("/ok", Response("ok")),
    Route("/orders", order, methods=["POST"]),
    Route("/private", private),
    Route("/bare", Response("hunter2", 429, {"Retry-After": "5"})),
    Route("/teapot", Response("hunter2", 418, {"Content-Encoding": "gzip"})),
    Route("/verbatim", Response("down", 503)),
    Route("/funds", unadapted),
    Route("/crash", unadapted),
]
app = Starlette(routes=routes)
install(app, pass_through=lambda request: request.url.path == "/verbatim")

listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, access_log=False)).run([listener])
