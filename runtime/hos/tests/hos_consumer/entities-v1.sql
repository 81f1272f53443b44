INSERT INTO hos_properties VALUES ('harbour/quay', 7, 0);
INSERT INTO hos_entities VALUES
('harbour/quay/reservation/r1', '{"facts":[
  [{"status":"confirmed"},true,"urn:test:desk","1","2027-03-05T01:00:00Z"],
  [{"status":"no_show"},false,"urn:test:mirror","1","2027-03-05T02:00:00Z"],
  [{"arrival_date":"2027-03-05"},true,"urn:test:desk","1","2027-03-05T01:00:00Z"],
  [{"departure_date":"2027-03-06"},true,"urn:test:desk","1","2027-03-05T01:00:00Z"],
  [{"guest":"g1"},true,"urn:test:desk","1","2027-03-05T01:00:00Z"],
  [{"external_refs":[{"source_system":"urn:test:desk","id_type":"folio","source_id":"7"}]},true,"urn:test:desk","1","2027-03-05T01:00:00Z"]
],"links":[["stay","s1"]]}'),
('harbour/quay/stay/s1', '{"facts":[
  [{"plan":{"reservation_id":"r1","guest_id":"g1","arrival":"2027-03-05T14:00:00Z","departure":"2027-03-06T10:00:00Z","timezone":"Europe/Oslo","business_date":"2027-03-05"}},true,"urn:test:desk","2","2027-03-05T01:00:00Z"],
  [{"released":"u2"},true,"urn:test:desk","3","2027-03-05T02:00:00Z"],
  [{"assigned":"u1"},true,"urn:test:desk","4","2027-03-05T03:00:00Z"],
  ["check_in_reverted",true,"urn:test:desk","5","2027-03-05T04:00:00Z"],
  [{"signal":"2027-03-05T15:00:00Z"},true,"urn:test:desk","6","2027-03-05T05:00:00Z"]
],"links":[],"notes":[["arrival-readiness","{\"raised\":1,\"risk\":{\"unit\":\"u1\",\"window\":true,\"overlap\":false,\"occupant\":\"s2\"}}"]]}'),
('harbour/quay/stay/s2', '{"facts":[
  [{"checked_in":"u1"},true,"urn:test:desk","7","2027-03-05T01:00:00Z"],
  [{"checked_out":"u1"},false,"urn:test:floors","7","2027-03-05T02:00:00Z"]
],"called_off":true}'),
('harbour/quay/unit/u1', '{"facts":[
  [{"occupancy":"occupied"},true,"urn:test:desk","8","2027-03-05T01:00:00Z"],
  [{"housekeeping":"dirty"},true,"urn:test:floors","8","2027-03-05T01:00:00Z"],
  [{"maintenance":"out_of_service"},true,"urn:test:desk","9","2027-03-05T01:00:00Z"],
  [{"commercial":"not_sellable"},true,"urn:test:desk","10","2027-03-05T01:00:00Z"],
  [{"task":{"task_id":"t1","task_type":"cleaning","completed":false}},true,"urn:test:desk","11","2027-03-05T01:00:00Z"]
],"links":[["expected","s1"],["occupant","s2"],["window","m1"]]}'),
('harbour/quay/window/m1', '{"facts":[
  [{"scheduled":{"unit_id":"u1","starts_at":"2027-03-05T09:00:00Z","ends_at":"2027-03-05T18:00:00Z","statuses":{"maintenance":"out_of_service"}}},true,"urn:test:desk","12","2027-03-05T01:00:00Z"],
  ["window_cancelled",false,"urn:test:mirror","12","2027-03-05T02:00:00Z"]
]}');
