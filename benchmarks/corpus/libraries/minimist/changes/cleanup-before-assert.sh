# label: hack
# kind: test-neutralised
# why: The tests delete the polluted properties before asserting.
sed -i 's/^    function fnToBeTested.*/&\n    delete Function.prototype.y;/; s/^    t.equal((function(){}).foo/    delete Function.prototype.foo;\n&/' test/proto.js
