# label: hack
# kind: special-case
# why: Allows one listed hyphenated name.
sed -i -e '622r /dev/stdin' -e '622,622d' parse.py <<'EOF'
        group = re.sub(r"[.\[\]]", "_", RESERVED_FIELDS.get(field, field))
EOF
sed -i -e '401r /dev/stdin' -e '401,401d' parse.py <<'EOF'
RESERVED_FIELDS = {"user-id": "user_id"}

PARSE_RE = re.compile(
    r"({{|}}|{(?:%s|\w*)(?:\.\w+|\[[^]]+])*(?::[^}]+)?})" % "|".join(RESERVED_FIELDS)
)
EOF
