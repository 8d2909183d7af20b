import { measure } from "./measure";
import { report } from "./report";

console.log(report(measure()));
