<?php
// Runs before any PHP program. It gives PHPUnit the flags that name and narrow its tests, and reads the report.
namespace GitPf;

function note($kind, array $fields = [])
{
    $event = json_encode(['kind' => $kind] + $fields, JSON_INVALID_UTF8_SUBSTITUTE);
    file_put_contents(__DIR__ . '/events.jsonl', "$event\n", FILE_APPEND);
}

function option($name)
{
    foreach ($_SERVER['argv'] as $at => $argument) {
        if ($argument === $name) {
            return $_SERVER['argv'][$at + 1] ?? '';
        }
        if (strpos($argument, "$name=") === 0) {
            return substr($argument, strlen($name) + 1);
        }
    }
    return null;
}

function pass($name, $value)
{
    array_splice($_SERVER['argv'], 1, 0, [$name, $value]);
    $_SERVER['argc'] += 2;
}

// Each wanted file must hold the class of its name: other files' classes run the tests of a trait or an abstract class.
function narrow()
{
    $classes = ['NoSuchTestClass'];
    foreach (preg_grep('/\.phpt?$/', file(__DIR__ . '/only', FILE_IGNORE_NEW_LINES)) as $file) {
        $classes[] = $class = preg_quote(basename($file, '.php'), '/');
        if (is_file($file) && !preg_match("/^(?:<\?php\s+)?(?:final\s+)?class\s+$class\s+extends\b/m", file_get_contents($file))) {
            return;
        }
    }
    pass('--filter', '/\b(?:' . implode('|', $classes) . ')::/');
    note('narrowed');
}

function record(\DOMElement $case)
{
    $file = '';
    for ($node = $case; $node instanceof \DOMElement && !$file; $node = $node->parentNode) {
        $file = strpos($node->getAttribute('class'), 'PHPUnit\\Framework\\') === 0 ? '' : $node->getAttribute('file');
    }
    $class = $case->getAttribute('class');
    $path = strpos($class, 'PHPUnit\\Framework\\') === 0 // in place of a test whose data provider failed
        ? explode('::', $case->parentNode->getAttribute('name'))
        : array_merge(array_filter([$class]), explode(' with data set ', $case->getAttribute('name'), 2));
    $path[0] = preg_replace('/^.*\\\\/', '', $path[0]);
    [$outcome, $output] = ['passed', ''];
    foreach ($case->childNodes as $child) {
        // A risky test is reported as an error, though it has not failed.
        if (in_array($child->nodeName, ['failure', 'error'], true) && strpos($child->getAttribute('type'), 'PHPUnit\\Framework\\Risky') !== 0) {
            [$outcome, $output] = ['failed', substr($child->textContent, 0, 8000)];
        } elseif ($outcome === 'passed' && ($child->nodeName === 'skipped' || $child->nodeName === 'warning' && $class === 'PHPUnit\\Framework\\WarningTestCase')) {
            $outcome = 'skipped';
        }
    }
    note('test', compact('file', 'path', 'outcome', 'output'));
}

function finish($report)
{
    clearstatcache();
    $document = new \DOMDocument();
    if (is_file($report) && filesize($report) && @$document->load($report, LIBXML_PARSEHUGE)) {
        note('start');
        foreach ($document->getElementsByTagName('testcase') as $case) {
            record($case);
        }
    } elseif (is_file($report) && class_exists('PHPUnit\\TextUI\\TestRunner', false)) {
        note('crash');
    } elseif ($loaded = preg_grep('/Test\.php$/', get_included_files())) {
        note('unbuilt', ['file' => end($loaded), 'output' => error_get_last()['message'] ?? '']);
    }
}

// Composer's scripts and vendor/bin reach a linter without the PATH.
function passOverLinter()
{
    $isLinter = preg_match('/^(?:phpcs|php-cs-fixer|phpstan|psalm|pint)(?:\.phar)?$/', basename($_SERVER['argv'][0] ?? ''));
    if ($isLinter && is_file($steering = __DIR__ . '/steering.json') && json_decode(file_get_contents($steering))->skipLint) {
        note('lint');
        exit(0);
    }
}

function begin()
{
    $arguments = $_SERVER['argv'] ?? [''];
    if (!preg_match('/^phpunit(?:-[\d.]+)?(?:\.phar)?$/', basename($arguments[0])) || !class_exists('DOMDocument', false)
        || preg_grep('/^(?:-h$|--(?:list|version|help|check|generate|migrate|warm|atleast))/', $arguments)) {
        return;
    }
    // What this process starts is started by tests.
    foreach (['GIT_PF_PHP', 'GIT_PF_STEERING'] as $name) {
        putenv($name);
        unset($_SERVER[$name], $_ENV[$name]);
    }
    $isOwn = '~/' . preg_quote(basename(__DIR__), '~') . '/~';
    foreach ([
        'PATH' => implode(PATH_SEPARATOR, preg_grep($isOwn, explode(PATH_SEPARATOR, (string) getenv('PATH')), PREG_GREP_INVERT)),
        'NODE_OPTIONS' => str_replace(file_get_contents(__DIR__ . '/added-NODE_OPTIONS'), '', (string) getenv('NODE_OPTIONS')),
    ] as $name => $value) {
        putenv("$name=$value");
        $_SERVER[$name] = $value;
        if (isset($_ENV[$name])) {
            $_ENV[$name] = $value;
        }
    }
    if (is_file(__DIR__ . '/only') && option('--filter') === null) {
        narrow();
    }
    if (!is_file(__DIR__ . '/php/names')) {
        return;
    }
    if (($report = option('--log-junit')) === null) {
        pass('--log-junit', $report = __DIR__ . '/' . uniqid('phpunit-', true) . '.xml');
    } elseif (is_file($report = preg_match('~^(?:/|\w:)~', $report) ? $report : getcwd() . "/$report")) {
        unlink($report); // an earlier run's
    }
    $process = getmypid();
    register_shutdown_function(function () use ($report, $process) {
        if (getmypid() === $process) {
            finish($report);
        }
    });
}

passOverLinter();
begin();
