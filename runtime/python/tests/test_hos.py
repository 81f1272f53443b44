import io
import json
import pickle
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from hephkit_rs import HephError, hos
from support import REPOSITORY, json_files, raises, read_json, reference

LISBON = ZoneInfo("Europe/Lisbon")
ORIGIN = hos.Origin(source="urn:hos:pms:example", tenant="coast", property="seaview", timezone=LISBON)
NOON = datetime(2026, 3, 5, 12, tzinfo=UTC)
CHECK_IN = {"stay_id": "s_1", "unit_id": "u_2"}
EVENT = ORIGIN.event("stay.checked_in", CHECK_IN, id="s_1.in", time=NOON)
MANIFEST = read_json(REPOSITORY / "runtime/hos/tests/hos_signing/manifest.json")
PRODUCER = MANIFEST["producer"]


def pointers(caught):
    return [fault["pointer"] for fault in caught.value.problem["errors"]]


def test_each_generated_example_is_valid_and_can_be_built():
    for path in json_files(REPOSITORY / "generated/examples/events"):
        example = read_json(path)
        assert hos.validate(example).kind == "event"
        assert hos.Event.parse(path.read_bytes()).to_dict() == hos.Event.parse(example).to_dict() == example
        snapshot = example.get("hosdatamode") == "snapshot"
        mode = {"snapshot": snapshot, "sensitivity": "internal"}
        built = ORIGIN.event(example["type"], example["data"], id="a", time=NOON, **mode)
        assert built.to_dict()["data"] == example["data"]


def test_an_event_takes_pythons_dates_and_every_attribute():
    event = ORIGIN.event(
        "stay.checked_in",
        CHECK_IN | {"extensions": {"com.example": {"seen": NOON}}},
        id="e_2",
        time=NOON,
        recorded_at="2026-03-05T12:00:01Z",
        business_date=date(2026, 3, 5),
        time_basis="modified",
        actor="user:u_7",
        subjects="stay:s_1",
        caused_by=EVENT,
        attributes={"attempt": 2},
    )
    assert event.to_dict() == EVENT.to_dict() | {
        "id": "e_2",
        "time": "2026-03-05T12:00:00+00:00",
        "hospropertytimezone": "Europe/Lisbon",
        "hosrecordedat": "2026-03-05T12:00:01Z",
        "hosbusinessdate": "2026-03-05",
        "hostimebasis": "modified",
        "hosactor": "user:u_7",
        "hossubjects": "stay:s_1",
        "hoscausationsource": "urn:hos:pms:example",
        "hoscausationid": "s_1.in",
        "attempt": 2,
        "data": CHECK_IN | {"extensions": {"com.example": {"seen": "2026-03-05T12:00:00+00:00"}}},
    }
    assert pickle.loads(pickle.dumps(event)) == event != EVENT


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"type": "stay.booked"}, ["#/type"]),
        ({"time": datetime(2026, 3, 5)}, ["#/time"]),
        ({"actor": "Ana Silva"}, ["#/hosactor"]),
        ({"snapshot": True}, ["#/hosdatamode"]),
        ({"caused_by": ("no uri", "a")}, ["#/hoscausationsource"]),
        ({"attributes": {"list": []}}, ["#/list"]),
        ({"attributes": {"id": "again"}}, ["#/id"]),
        ({"data": {"stay_id": "s_1", "guest_name": "Ana Silva"}}, ["#/data/guest_name", "#/data/unit_id"]),
    ],
)
def test_a_fault_in_building_names_its_place_and_no_value(arguments, expected):
    with raises("HEPH-VAL-422", match=expected[0]) as caught:
        ORIGIN.event(**{"type": "stay.checked_in", "data": CHECK_IN, "id": "a", "time": NOON} | arguments)
    assert sorted(pointers(caught)) == expected
    assert b"Ana" not in caught.value.body


def test_a_report_has_errors_and_warnings():
    report = hos.validate(EVENT.to_dict() | {"data": CHECK_IN | {"guest_name": "Ana"}})
    assert not report
    assert [(issue.path, issue.rule) for issue in report.errors] == [("/data/guest_name", "events/minimal-data")]

    late = EVENT.to_dict() | {"time": "2999-01-01T00:00:00Z"}
    assert hos.validate(late)
    assert [issue.path for issue in hos.validate(late).warnings + hos.Event.parse(late).warnings] == ["/time", "/time"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_people_save_them(encoding):
    line = EVENT.to_json().decode()
    saved = f"{line}\r\n\r\n{line}\r\n{{".encode(encoding)
    for stream in [saved, io.BytesIO(saved), io.StringIO(saved.decode(encoding)), [EVENT, "\n", EVENT.to_dict(), b"{"]]:
        report = hos.validate_stream(stream)
        assert [(issue.line, issue.severity) for issue in report.issues] == [(3, "info"), (4, "error")]
        assert (report.valid, report.events) == (False, 2)
    assert hos.validate(json.dumps(MANIFEST, indent=2).encode(encoding)).kind == "manifest"


def test_a_long_stream_is_read_to_its_end():
    event = EVENT.to_dict()
    report = hos.validate_stream(event | {"id": str(number)} for number in range(5000))
    assert (report.valid, report.events, report.issues) == (True, 5000, [])


def test_a_stream_is_held_to_manifests_and_passes_on_what_its_source_raises():
    assert [issue.rule for issue in hos.validate_stream([EVENT], manifests=[MANIFEST]).errors] == [
        "events/declared-capability"
    ]
    with pytest.raises(ZeroDivisionError):
        hos.validate_stream(1 / 0 for _ in "a")
    for call in [lambda: hos.validate_stream(EVENT.to_dict()), lambda: hos.validate_stream([], manifests=MANIFEST)]:
        with pytest.raises(TypeError, match="an iterable of documents"):
            call()


@pytest.mark.parametrize("algorithm", ["Ed25519", "ES256"])
def test_a_signed_manifest_verifies_until_it_expires(algorithm):
    key = hos.PrivateKey.from_jwk(hos.PrivateKey.generate(algorithm, kid="2026").to_jwk())
    keys = hos.key_set(hos.PrivateKey.generate(), key)
    assert '"d"' not in keys and repr(key) == "<PrivateKey 2026>"
    signature = key.sign(MANIFEST, lifetime=timedelta(days=1), now=NOON)

    def verify(manifest=json.dumps(MANIFEST, indent=2), producer=PRODUCER, now=NOON):
        return hos.verify_manifest(manifest, signature + "\n", keys, producer=producer, now=now)

    assert verify() == (NOON + timedelta(days=1)).timestamp()
    for arguments, reason in [
        ({"now": NOON + timedelta(days=2)}, "expired"),
        ({"manifest": MANIFEST | {"name": "Another"}}, "bad_signature"),
        ({"producer": "urn:another"}, None),
        ({"now": datetime(2026, 3, 5)}, None),
    ]:
        with raises("HEPH-VAL-422") as caught:
            verify(**arguments)
        assert caught.value.problem.get("reason") == reason


def test_an_invalid_manifest_is_not_signed():
    with raises("HEPH-VAL-422") as caught:
        hos.PrivateKey.generate().sign(MANIFEST | {"name": ""})
    assert pointers(caught) == ["#/name"]


def broken_rules(case):
    if "stream" in case:
        report = hos.validate_stream(case["stream"], manifests=case.get("manifests") or None)
    else:
        report = hos.validate(case["document"])
    return {issue.rule for issue in report.errors}


def test_reference_events_get_their_verdicts():
    for path in json_files(reference("hos/examples")):
        assert hos.Event.parse(path.read_bytes()).to_dict() == read_json(path), path
    for path in json_files(reference("hos/valid")):
        assert broken_rules(read_json(path)) == set(), path
    for path in json_files(reference("hos/invalid")):
        assert broken_rules(read_json(path)) == {read_json(path)["rule"]}, path


def test_reference_signatures_get_their_verdicts():
    cases = [read_json(path) for path in reference("hos/signing").glob("*.json")]
    assert cases
    for case in cases:
        manifest = case["manifest"]
        now = datetime.fromisoformat(case["at"])
        try:
            hos.verify_manifest(manifest, case["jws"], case["jwks"], producer=manifest["producer"], now=now)
            verdict = {"valid": True}
        except HephError as error:
            verdict = {"valid": False, "error": error.problem["reason"]}
        assert verdict == case["expected"], case["description"]
