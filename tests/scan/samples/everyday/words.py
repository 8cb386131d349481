import re
from collections import Counter

tokens = re.findall(r"\w+", open("book.txt").read().lower())
for word, count in sorted(Counter(tokens).items(), key=lambda pair: -pair[1])[:10]:
    print(word, count)
