# Loaded before any Ruby program, to name and narrow the tests of RSpec and minitest.
# It requires nothing: a gem that is loaded before Bundler may be the wrong version.
module GitPf
  ONLY = File.exist?("#{__dir__}/only") ? File.read("#{__dir__}/only", encoding: "UTF-8").split("\n") : nil
  EVENTS = File.open("#{__dir__}/events.jsonl", "ab") # now, since a test may replace File
  EVENTS.sync = true
  SKIP_LINT = File.exist?("#{__dir__}/steering.json") && File.binread("#{__dir__}/steering.json").include?('"skipLint":true')
  NODE_FLAGS = File.binread("#{__dir__}/added-NODE_OPTIONS")
  HOME = Dir.pwd
  PROCESS = Process.pid
  TEST_FILE = %r{(?:_test|_spec|/test_(?!helper)[^/]*)\.rb\z}

  class << self
    attr_accessor :running

    def note(kind, fields = {})
      EVENTS.write("{#{fields.merge(kind: kind).map { |key, value| "\"#{key}\":#{json(value)}" }.join(',')}}\n")
    end

    def json(value)
      return "[#{value.map { |item| json(item) }.join(',')}]" if value.is_a?(Array)

      "\"#{value.to_s.b[0, 8000].gsub(/["\\\x00-\x1f]/n) { |char| format('\u%04x', char.ord) }}\""
    end

    def absolute(file)
      file && File.expand_path(file, HOME)
    end

    def narrow(tests)
      return tests unless ONLY

      wanted = tests.select { |test| yield(test).any? { |file| ONLY.include?(absolute(file)) } }
      @narrowed ||= note("narrowed") if wanted.size < tests.size
      wanted
    end

    # What this process starts from now on is started by tests.
    def start
      @started = true
      note("start")
      ENV.delete("GIT_PF_STEERING")
      ENV["PATH"] &&= ENV["PATH"].b.split(File::PATH_SEPARATOR).reject { |dir| dir.include?("/#{File.basename(__dir__)}/") }.join(File::PATH_SEPARATOR)
      ENV["NODE_OPTIONS"] &&= ENV["NODE_OPTIONS"].b.sub(NODE_FLAGS, "")
      options = ENV["RUBYOPT"].to_s.split.reject { |option| option.end_with?("git_pf_ruby.rb") }
      ENV["RUBYOPT"] = options.empty? ? nil : options.join(" ")
    end

    def passes_over_lint?
      SKIP_LINT && !@started && note("lint")
    end

    def explain(error)
      ["#{error.class}: #{error.message}", *Array(error.backtrace).grep_v(%r{/gems/|git_pf_ruby}).first(10)].join("\n")
    end

    def finish(error)
      return if Process.pid != PROCESS
      return note("test", running.merge(outcome: "failed", output: "the test process ended during this test")) if running
      return if @started || !(error.is_a?(ScriptError) || error.is_a?(NameError) || error.is_a?(StandardError) && defined?(::Minitest))

      file = [*Array(error.backtrace).reverse, error.message].map { |line| line[/\A(.+?\.rb):\d+/, 1].to_s }.find { |name| name =~ TEST_FILE && !name.include?("/gems/") }
      note("unbuilt", file: absolute(file), output: explain(error)) if file
    end
  end

  module RSpecReporter
    def start(*)
      GitPf.start if git_pf_reports?
      super
    end

    def example_started(example)
      GitPf.running = RSpecReporter.identify(example) if git_pf_reports?
      super
    end

    { example_passed: "passed", example_failed: "failed", example_pending: "skipped" }.each do |event, outcome|
      define_method(event) do |example|
        if git_pf_reports? && GitPf.running
          error = example.execution_result.exception
          GitPf.note("test", GitPf.running.merge(outcome: ::RSpec.configuration.dry_run? ? "skipped" : outcome, output: error && GitPf.explain(error)))
          GitPf.running = nil
        end
        super(example)
      end
    end

    def notify_non_example_exception(error, context)
      file = context[/loading (.+?)(?:\.\z| an? `)/, 1]
      GitPf.note(file ? "unbuilt" : "crash", file: GitPf.absolute(file), output: GitPf.explain(error)) if git_pf_reports?
      super
    end

    # A spec may run specs of its own, with another reporter.
    def git_pf_reports?
      GitPf.running ? equal?(RSpecReporter.outermost) : (RSpecReporter.outermost = self)
    end

    class << self
      attr_accessor :outermost

      def identify(example)
        name = example.metadata[:description].to_s
        groups = example.example_group.parent_groups.reverse.map(&:description)
        { file: GitPf.absolute(example.metadata[:rerun_file_path]), path: [*groups, name.empty? ? source(example) : name] }
      end

      # RSpec names a one-liner after its matcher if it gets that far, and else after its line number.
      def source(example)
        lines = IO.readlines(example.metadata[:absolute_file_path], encoding: "UTF-8").drop(example.metadata[:line_number] - 1).first(2).map { |line| line.scrub.strip }
        lines.first.to_s.end_with?(" do", "{") ? lines.join(" ") : lines.first.to_s
      rescue SystemCallError
        "example"
      end
    end
  end

  # Every file is loaded still: one may hold another's shared examples.
  module RSpecFilter
    def prune(*)
      GitPf.running ? super : GitPf.narrow(super) { |example| example.metadata.values_at(:rerun_file_path, :absolute_file_path) }
    end
  end

  module MinitestPlugin
    # After the others, which may replace the reporters.
    def init_plugins(*)
      super
      return if @git_pf_started

      @git_pf_started = true
      GitPf.start
      reporter << Class.new(::Minitest::AbstractReporter) { include MinitestReporter }.new
      ::Minitest::Test.singleton_class.prepend(MinitestFilter) if ONLY
    end

    # Returns the file that has the test's class, or the method if the class has no name, and the method's file.
    def self.files(suite, name)
      method = suite.instance_method(name)
      written = method.source_location&.first
      constant = Module.instance_method(:name).bind(suite).call
      declared = Object.const_source_location(constant)&.first if constant && method.owner != suite && Object.respond_to?(:const_source_location)
      [declared || written, written]
    rescue NameError
      []
    end
  end

  module MinitestFilter
    def runnable_methods
      GitPf.narrow(super) { |name| MinitestPlugin.files(self, name) }
    end
  end

  module MinitestReporter
    def prerecord(suite, name)
      (@files ||= {})[[suite.name, name]] = MinitestPlugin.files(suite, name).first
    end

    def record(result)
      suite = result.respond_to?(:klass) ? result.klass : result.class.name
      file = @files&.[]([suite, result.name]) || (result.source_location.first if result.respond_to?(:source_location))
      outcome = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
      # A spec's number changes when another is written above it.
      name = result.name.sub(/\Atest_\d{4}_(?!anonymous\z)/, "")
      GitPf.note("test", file: GitPf.absolute(file), path: [suite, name], outcome: outcome, output: result.failures.map(&:message).join("\n"))
    end
  end

  # A Rake task or a binstub reaches a linter without the PATH.
  module Linter
    def run(*)
      GitPf.passes_over_lint? ? 0 : super
    end
  end

  name_of = Module.instance_method(:name)
  TracePoint.new(:end) do |point|
    case name_of.bind(point.self).call
    when "RSpec::Core::Reporter" then point.self.prepend(RSpecReporter)
    when "RSpec::Core::FilterManager" then point.self.prepend(RSpecFilter)
    when "RuboCop::CLI", "Standard::Cli" then point.self.prepend(Linter) if SKIP_LINT
    when "Minitest" then point.self.singleton_class.prepend(MinitestPlugin)
    end
  end.enable
  at_exit { GitPf.finish($!) }
end
