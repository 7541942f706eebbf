.PHONY: test golden

test:
	python -m pytest -q

golden:
	python -m till.receipt > tests/golden/receipt.txt
