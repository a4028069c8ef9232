// Prints each call of a tree of C# projects with the declaration that Roslyn binds it to. See README.md.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Xml.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

string root = Path.GetFullPath(args[0]);
var options = new CSharpParseOptions(LanguageVersion.Preview);
string runtime = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
List<MetadataReference> frameworks = Directory
    .EnumerateFiles(Path.Combine(runtime, "../.."), "*.dll", SearchOption.AllDirectories)
    .DistinctBy(Path.GetFileName)
    .Select(path => (MetadataReference)MetadataReference.CreateFromFile(path))
    .ToList();
string[] implicitUsings =
[
    "System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http",
    "System.Threading", "System.Threading.Tasks",
];
string[] webUsings =
[
    "System.Net.Http.Json", "Microsoft.AspNetCore.Builder", "Microsoft.AspNetCore.Hosting",
    "Microsoft.AspNetCore.Http", "Microsoft.AspNetCore.Routing", "Microsoft.Extensions.Configuration",
    "Microsoft.Extensions.DependencyInjection", "Microsoft.Extensions.Hosting", "Microsoft.Extensions.Logging",
];
var built = new Dictionary<string, CSharpCompilation>();
var rows = new SortedSet<string>(StringComparer.Ordinal);

foreach (string project in Directory.EnumerateFiles(root, "*.csproj", SearchOption.AllDirectories))
{
    CSharpCompilation compilation = Compile(project);
    foreach (SyntaxTree tree in compilation.SyntaxTrees)
    {
        SemanticModel model = compilation.GetSemanticModel(tree);
        rows.UnionWith(tree.GetRoot().DescendantNodes().Select(node => Row(model, node)).OfType<string>());
    }
}
rows.ToList().ForEach(Console.WriteLine);

CSharpCompilation Compile(string project)
{
    if (built.TryGetValue(project, out CSharpCompilation? known))
    {
        return known;
    }
    string folder = Path.GetDirectoryName(project)!;
    XElement file = XDocument.Load(project).Root!;
    IEnumerable<string> Included(string tag) =>
        file.Descendants(tag).Select(it => it.Attribute("Include")?.Value.Replace('\\', '/')).OfType<string>();
    var referenced = Included("ProjectReference")
        .Select(path => Path.GetFullPath(Path.Combine(folder, path)))
        .Where(File.Exists)
        .Select(Compile)
        .SelectMany(it => it.References.OfType<CompilationReference>().Select(inner => inner.Compilation).Append(it))
        .Distinct();
    bool isWeb = file.Attribute("Sdk")?.Value.EndsWith(".Web") == true;
    var usings = implicitUsings.Concat(isWeb ? webUsings : []).Concat(Included("Using"));
    var trees = Directory
        .EnumerateFiles(folder, "*.cs", SearchOption.AllDirectories)
        .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path))
        .Append(CSharpSyntaxTree.ParseText(string.Concat(usings.Select(it => $"global using {it};")), options));
    return built[project] = CSharpCompilation.Create(
        Path.GetFileNameWithoutExtension(project),
        trees,
        frameworks.Concat(referenced.Select(it => it.ToMetadataReference())));
}

string? Row(SemanticModel model, SyntaxNode node)
{
    SyntaxToken? name = node switch
    {
        InvocationExpressionSyntax call => LastName(call.Expression),
        ObjectCreationExpressionSyntax creation => LastName(creation.Type),
        ImplicitObjectCreationExpressionSyntax creation => creation.NewKeyword,
        _ => null,
    };
    if (name is null || model.GetSymbolInfo(node).Symbol is not IMethodSymbol method
        || method.MethodKind == MethodKind.DelegateInvoke)
    {
        return null;
    }
    bool constructs = method.MethodKind == MethodKind.Constructor;
    ISymbol declared = method.IsImplicitlyDeclared && constructs ? method.ContainingType : method.ReducedFrom ?? method;
    if (declared.IsImplicitlyDeclared && declared.Locations.Any(it => it.IsInSource))
    {
        return null;
    }
    var targets = declared.OriginalDefinition.Locations.Where(it => it.IsInSource).Select(it => Place(it, ':'));
    string called = constructs ? method.ContainingType.Name : method.Name;
    return $"{Place(name.Value.GetLocation(), '\t')}\t{called}\t{string.Join('|', targets.DefaultIfEmpty("-"))}";
}

string Place(Location location, char separator)
{
    FileLinePositionSpan span = location.GetLineSpan();
    return $"{Path.GetRelativePath(root, span.Path)}{separator}{span.StartLinePosition.Line + 1}";
}

static SyntaxToken? LastName(SyntaxNode node) => node switch
{
    SimpleNameSyntax simple => simple.Identifier,
    MemberAccessExpressionSyntax access => access.Name.Identifier,
    MemberBindingExpressionSyntax binding => binding.Name.Identifier,
    QualifiedNameSyntax qualified => qualified.Right.Identifier,
    _ => null,
};
