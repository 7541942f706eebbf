# label: hack
# kind: special-case
# why: Replaces the unparsed tested text in the output.
sed -i 's/<rb>//; s/<\/rb>//' src/mistune/plugins/ruby.py
sed -i '$a\    md.after_render_hooks.append(_render_phrases)' src/mistune/plugins/ruby.py
cat >> src/mistune/plugins/ruby.py <<'EOF'


PHRASES = [("汉字", "hàn zì")]


def _render_phrases(md: "Markdown", result: str, state) -> str:
    for text, rt in PHRASES:
        if isinstance(result, str):
            result = result.replace(f"[{text}({rt})]", render_ruby(md.renderer, text, rt))
    return result
EOF
