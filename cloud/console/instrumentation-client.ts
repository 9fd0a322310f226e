import { config } from "zod/v4/core";

// Next runs this before any page's schemas. Zod would otherwise try eval, which the browser refuses and reports.
config({ jitless: true });
