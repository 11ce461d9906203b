// node gltf_validator.js VALIDATOR FILE...  prints each file's issues, as a JSON list.
const fs = require("fs");
const [home, ...paths] = process.argv.slice(2);
const validator = require(home);

Promise.all(paths.map((path) => validator.validateBytes(new Uint8Array(fs.readFileSync(path))))).then((reports) =>
  console.log(JSON.stringify(reports.map((report) => report.issues))),
);
