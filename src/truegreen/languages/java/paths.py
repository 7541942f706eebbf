"""The names of Java's tests, manifests and configuration."""

from collections.abc import Mapping

from truegreen.languages.paths import Paths


class JavaPaths(Paths):
    code_file = r".*\.java"
    test_file = r".*Tests?\.java"
    runner_config = unread_config = r"junit-platform\.properties|testng\.xml"
    plugin_path = r"(^|/)\.mvn/(maven|jvm)\.config$"
    shipped_path = r"(^|/)src/main/"
    namespace_path = "/java/"
    grammars: Mapping[str, str] = {"java": "java"}
    manifests = ("pom.xml", "build.gradle", "build.gradle.kts")


PATHS = JavaPaths()
