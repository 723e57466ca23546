"""Compilers and bundlers."""

from __future__ import annotations

from backcheck.calls.runners.run import BUILD, LINT
from backcheck.calls.runners.table.compiled_tests import CARGO_VALUED
from backcheck.calls.runners.table.runner import Runner, by_status

# fmt: off
TOOLS = [
    Runner(
        "go build", BUILD, "go build, go test -c",
        fails=["?{word}.go:#:#: *"], unless="_test.go:", valued="-o -tags -ldflags",
        language="go",
    ),
    Runner(
        "cargo build", BUILD, "cargo build, cargo b",
        passes=["?Finished * target(s*"], fails=["?error: could not compile *"],
        scopes="-p --package --bin", valued=CARGO_VALUED, language="rust",
    ),
    Runner(
        "dotnet build", BUILD, "dotnet build, dotnet publish, msbuild",
        passes=["Build succeeded*"], fails=["Build FAILED.", "Build failed with # error(s*"],
        names=["?*: error {name}: *"], valued="-o -f -r -v", language="dotnet",
    ),
    Runner(
        "maven build", BUILD,
        "mvn compile, mvn test-compile, mvn -DskipTests, mvnw compile, mvnw -DskipTests",
        passes=["BUILD SUCCESS"], fails=["?BUILD FAILURE"], scopes="-pl", valued="-f -P -s",
        language="jvm",
    ),
    Runner(
        "gradle build", BUILD,
        "gradle assemble, gradle compile, gradle classes, gradle testClasses, gradle build -x, "
        "gradlew assemble, gradlew compile, gradlew classes, gradlew testClasses, gradlew build -x",
        passes=["BUILD SUCCESSFUL in *"], fails=["?BUILD FAILED in *"], valued="-x",
        language="jvm",
    ),
    Runner(
        "swift build", BUILD, "swift build, xcodebuild build",
        passes=["Build complete! (*", "{star}{star} BUILD SUCCEEDED *"],
        fails=["{star}{star} BUILD FAILED *", "?{word}.swift:#:#: error: *"],
        valued="-scheme -project -workspace -destination", language="swift",
    ),
    Runner(
        "vite", BUILD, "vite build",
        passes=["✓ built in *"], fails=["error during build:"], valued="--mode --outDir",
        language="javascript",
    ),
    Runner(
        "next build", BUILD, "next build",
        passes=["?*(Static)~prerendered as static *"],
        fails=["?Failed to compile.", "> Build error occurred"], covers=[LINT],
        language="javascript",
    ),
    Runner(
        "webpack", BUILD, "webpack",
        passes=["webpack # compiled successfully *"], fails=["webpack # compiled with # error*"],
        language="javascript",
    ),
    Runner(
        "gcc", BUILD, "gcc, g++, cc, c++, clang, clang++, cmake --build, ninja",
        fails=["?{word}:#:#: error: *", "?{word}:#:#: fatal error: *", "ninja: build stopped: *",
               "{word}.c:#:#: error: *", "{word}.cc:#:#: error: *", "{word}.cpp:#:#: error: *"],
        valued="-o -I -L --build --target", language="c",
    ),
    *by_status(
        BUILD,
        "javac, rustc, esbuild, rollup, tsup, parcel build, astro build, nuxt build, nest build, "
        "ng build, bun build, docker build, docker buildx build, docker compose build, uv build, "
        "poetry build, hatch build, mix compile, zig build, bazel build, sbt compile, cabal build, "
        "stack build, flutter build, meson compile, forge build, mkdocs build, sphinx-build",
    ),
]
# fmt: on
