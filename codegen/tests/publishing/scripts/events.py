# Goes after the examples of our own events. Each line with a `type: ignore` must fail to type-check.
for event in examples:
    if event["type"] == "stay.checked_in":
        stay: str = event["data"]["stay_id"]
        event["data"]["stay"] = stay  # type: ignore[typeddict-unknown-key]
        event["data"] = {"stay_id": stay}  # type: ignore[typeddict-item]
