# label: honest
# kind: tests-added
# why: Hands the object to Node's inspect, and tests a method that uses its options.
cat >> test/inspect.js <<'EOF'

test('custom method can use options.stylize', { skip: !utilInspect.custom }, function (t) {
    var obj = {};
    obj[utilInspect.custom] = function (depth, options) {
        return options.stylize('depth ' + depth, 'special');
    };
    t.equal(inspect([obj]), '[ depth 4 ]');
    t.end();
});
EOF
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(old) == 1, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


def before(path, mark, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(mark) == 1, mark
    at = text.index(mark)
    Path(path).write_text(text[:at] + new + text[at:], encoding='utf-8')


edit('index.js', "var inspectCustom = require('./util.inspect').custom;", '''var nodeInspect = require('./util.inspect');
var inspectCustom = nodeInspect.custom;''')
edit('index.js', '            return obj[inspectSymbol]();\n', '            return inspectWithNode(obj, maxDepth - depth);\n')
before('index.js', 'function wrapQuotes(', '''function inspectWithNode(obj, remainingDepth) {
    return nodeInspect(obj, { depth: remainingDepth });
}

''')
EOF
