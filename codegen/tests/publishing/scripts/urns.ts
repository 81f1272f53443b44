// This catalogue has a code for a bare 400, and none for 500.
import { equal, throws } from "./assert.js";
import { install } from "./express.js";
import { codeForStatus } from "./index.js";

equal(codeForStatus(404), "badRequest");
throws(() => install({ router: {} }));
