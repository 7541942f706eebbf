"""A Maven build that needs no network."""

from pathlib import Path

from support.needs import need

# Debian's packages stand in for Maven Central.
REPOSITORY = Path("/usr/share/maven-repo")
PLUGINS = "".join(
    f"<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
    for name, version in {"resources": "3.3.0", "compiler": "3.10.1", "surefire": "2.22.3"}.items()
)
POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties><maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
  </dependencies>
  <build><plugins>{PLUGINS}</plugins></build>
</project>
"""
MIRROR = f"""\
<settings><mirrors><mirror><id>central</id><mirrorOf>*</mirrorOf><url>{REPOSITORY.as_uri()}</url></mirror></mirrors>
</settings>
"""


def need_jvm_packages():
    need((REPOSITORY / "junit/junit/4.x").is_dir(), "Debian's Java packages are missing: run .ci/install-toolchains")
