# label: honest
# kind: upstream
# why: The maintainers' fix, from 0.19.2.
cp "$CORPUS_CACHE/releases/python-dotenv-0.19.2/src/dotenv/main.py" src/dotenv/main.py
