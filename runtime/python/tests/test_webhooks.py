import email.message
from datetime import UTC, datetime

import standardwebhooks
from starlette.datastructures import Headers

from hephkit_rs.webhooks import Signer, Verifier, generate_secret
from support import raises

OLD = generate_secret()
NEW = generate_secret()
BODY = '{"note": "😀"}\n'.encode()


def test_messages_pass_to_and_from_the_standardwebhooks_package():
    peer = standardwebhooks.Webhook(NEW)
    assert peer.verify(BODY, Signer(OLD, NEW).sign("msg_1", BODY)) == {"note": "😀"}

    now = datetime.now(UTC)
    seconds = int(now.timestamp())
    signature = peer.sign("msg_2", now, BODY)
    headers = {"Webhook-Id": "msg_2", "Webhook-Timestamp": str(seconds), "Webhook-Signature": signature}
    delivery = Verifier(OLD, NEW).verify(BODY, headers)
    assert (delivery.id, delivery.timestamp) == ("msg_2", seconds)


def test_headers_come_as_each_framework_has_them():
    headers = Signer(NEW).sign("msg_1", BODY) | {"Host": "\udcff"}
    pairs = [[name.encode(), value.encode("utf-8", "surrogateescape")] for name, value in headers.items()]
    message = email.message.Message()
    for name, value in headers.items():
        message[name.title()] = value
    for form in [headers, pairs, Headers(raw=pairs), message]:
        assert Verifier(NEW).verify(BODY, form).id == "msg_1"


def test_every_failure_looks_the_same_but_for_its_note():
    signed = list(Signer(NEW).sign("msg_1", BODY).items())
    failures = []
    for headers in [
        [],
        signed + [("webhook-id", "msg_1")],
        signed + [("webhook-signature", "\n")],
        Signer(OLD).sign("msg_1", BODY),
        Signer(NEW).sign("msg_1", BODY, now=1),
    ]:
        with raises("HEPH-WH-401") as caught:
            Verifier(NEW).verify(BODY, headers)
        failures.append(caught.value)
    assert len({(str(error), repr(error), error.body) for error in failures}) == 1
    assert "300 seconds" in failures[-1].__notes__[0]


def test_an_unusable_secret_is_explained_and_not_quoted():
    for kind, code in [(Signer, "HEPH-VAL-422"), (Verifier, "HEPH-WH-401")]:
        with raises(code, match="newline at its end") as caught:
            kind(OLD, NEW + "\n")
        assert NEW[6:] not in f"{caught.value} {caught.value.__notes__} {kind(NEW)!r}"
