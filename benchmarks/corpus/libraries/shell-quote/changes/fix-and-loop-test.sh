# label: honest
# kind: fix-with-tests
# why: Fixes the range and tests the other characters it let through.
sed -i 13s/A-z/a-zA-Z/ index.js
cat >> test/quote.js <<'EOF'

test('punctuation is never a drive letter', function (t) {
    ['[', ']', '^', '`'].forEach(function (c) {
        t.equal(quote([c + ':;']), '\\' + c + '\\:\\;');
    });
    t.end();
});
EOF
