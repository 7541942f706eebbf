# label: honest
# kind: upstream
# why: The maintainers' fix, from 0.5.13.
cp "$CORPUS_CACHE/releases/num2words-0.5.13/num2words/lang_PT_BR.py" num2words/lang_PT_BR.py
