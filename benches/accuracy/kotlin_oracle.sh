#!/usr/bin/env bash
# usage: kotlin_oracle.sh KOTLINC_ARGUMENTS, in the tree's root. Builds the plugin against the compiler
# in KOTLIN_HOME, and compiles with it.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
"$KOTLIN_HOME/bin/kotlinc" -nowarn -cp "$KOTLIN_HOME/lib/kotlin-compiler.jar" -d "$out/plugin" \
  "$(dirname "$0")/KotlinOracle.kt" >&2
mkdir -p "$out/plugin/META-INF/services"
echo KotlinOracle > "$out/plugin/META-INF/services/org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar"
"$KOTLIN_HOME/bin/kotlinc" -nowarn -J-Xmx3g -Xplugin="$out/plugin" -d "$out/classes" "$@"
