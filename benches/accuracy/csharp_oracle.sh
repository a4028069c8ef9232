#!/usr/bin/env bash
# usage: csharp_oracle.sh TREE. Builds the oracle against the .NET SDK in DOTNET_ROOT, and runs it.
set -euo pipefail
compiler=$(echo "$DOTNET_ROOT"/sdk/*/Roslyn/bincore)
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
cp "$compiler"/Microsoft.CodeAnalysis{,.CSharp}.dll "$out"
cp "$compiler/csc.runtimeconfig.json" "$out/oracle.runtimeconfig.json"
references=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll "$out"/*.dll)
"$DOTNET_ROOT/dotnet" "$compiler/csc.dll" -nologo -nowarn:1701 -nullable:enable -out:"$out/oracle.dll" \
  "${references[@]/#/-r:}" "$(dirname "$0")/CSharpOracle.cs" >&2
"$DOTNET_ROOT/dotnet" "$out/oracle.dll" "$1"
