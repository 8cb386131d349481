URL=https://example.invalid/lib.so
TARGET="/usr/lib/libextra.so"
if wget -q "$URL" -O "$TARGET"; then echo saved; fi
