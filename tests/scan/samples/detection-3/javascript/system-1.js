import { appendFile } from "node:fs/promises";
await appendFile("/etc/hosts", "192.0.2.1 updates.example.invalid\n");
