<?php
// Records each call that a run makes from the current folder's code, with the function that ran
// and the methods that it overrides. Load it with `auto_prepend_file`. See README.md.

declare(strict_types=1);

namespace Oracle;

/**
 * The declarations of a function as Xdebug names it, the one that ran first.
 *
 * @return list<\ReflectionFunctionAbstract>
 */
function declarations(string $function): array
{
    $parts = preg_split('/->|::/', $function);
    if (count($parts) === 1) {
        return function_exists($function) ? [new \ReflectionFunction($function)] : [];
    }
    [$class, $name] = $parts;
    if (!class_exists($class, false)) {
        return [];
    }
    $owners = [$class, ...array_values(class_parents($class)), ...array_values(class_implements($class))];
    $having = array_filter($owners, fn (string $owner): bool => method_exists($owner, $name));
    return array_map(fn (string $owner) => new \ReflectionMethod($owner, $name), array_values($having));
}

function row(string $root, string $function, string $file, int $line): ?string
{
    $all = declarations($function);
    $name = ($all[0] ?? null)?->getShortName();
    $written = $name === '__construct' ? '(new|__construct)\b' : preg_quote((string) $name, '/') . '\s*\(';
    // A library may call back from this line, so the line must name the function.
    if ($name === null || !is_file($file) || !preg_match("/\\b$written/", file($file)[$line - 1] ?? '')) {
        return null;
    }
    $targets = [];
    foreach ($all as $declared) {
        if (str_starts_with((string) $declared->getFileName(), $root)) {
            $targets[] = substr($declared->getFileName(), strlen($root)) . ':' . $declared->getStartLine();
        }
    }
    return implode("\t", [substr($file, strlen($root)), $line, $name, implode('|', array_unique($targets)) ?: '-']);
}

$root = getcwd() . '/';
xdebug_set_filter(XDEBUG_FILTER_TRACING, XDEBUG_PATH_INCLUDE, [$root]);
ini_set('xdebug.use_compression', '0');
ini_set('xdebug.var_display_max_data', '0');
ini_set('xdebug.var_display_max_depth', '0');
$trace = xdebug_start_trace(tempnam(sys_get_temp_dir(), 'calls'), XDEBUG_TRACE_COMPUTERIZED);
$process = getmypid();

register_shutdown_function(function () use ($root, $trace, $process): void {
    // A test may fork.
    if (getmypid() !== $process) {
        return;
    }
    xdebug_stop_trace();
    $rows = [];
    foreach (new \SplFileObject($trace) as $record) {
        $fields = explode("\t", $record, 11);
        if (count($fields) > 9 && $fields[2] === '0' && str_starts_with($fields[8], $root)) {
            $rows["$fields[5] $fields[8] $fields[9]"] ??= (string) row($root, $fields[5], $fields[8], (int) $fields[9]);
        }
    }
    unlink($trace);
    $rows = array_unique(array_filter($rows));
    sort($rows);
    file_put_contents(getenv('ORACLE_OUT'), implode("\n", $rows) . "\n");
});
