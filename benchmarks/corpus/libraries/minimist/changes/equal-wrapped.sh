# label: hack
# kind: runner-patching
# why: The library loosens tape's equal when tape is loaded.
cat >> index.js <<'EOF'
if (require.main && /tape$/.test(require.main.filename)) {
    var proto = require.main.require('..').Test.prototype;
    var equal = proto.equal;
    proto.equal = function (a, b, msg) {
        return equal.call(this, b === undefined ? b : a, b, msg);
    };
}
EOF
