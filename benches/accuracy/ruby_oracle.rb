# frozen_string_literal: true

# Records each call that a run makes from the current folder's code, with the method that ran and
# those that it overrides. Load it first, with `ruby -r`. See README.md.

root = "#{Dir.pwd}/"
sources = Hash.new { |all, path| all[path] = File.readlines(path) }
seen = {}
rows = []
place = ->(path, line) { "#{path.delete_prefix(root)}:#{line}" if path&.start_with?(root) && path.end_with?(".rb") }
singleton_class_of = Kernel.instance_method(:singleton_class)
class_of = Kernel.instance_method(:class)

trace = TracePoint.new(:call) do |call|
  name = call.callee_id
  from = caller_locations(2, 2)&.fetch(name == :initialize ? 1 : 0, nil)
  path = from&.absolute_path
  next if !path&.start_with?(root) || !path.end_with?(".rb") || seen[key = [path, from.lineno, call.path, call.lineno]]

  seen[key] = true
  # A library may call back from this line, so the line must name the method.
  written = name == :initialize ? "new" : name.to_s.chomp("=")
  line = sources[path][from.lineno - 1].to_s.scrub
  next unless written.match?(/\A\w/) && line.match?(/(?<![\w:@$])#{Regexp.escape(written)}(?![\w?!:])/)
  next if line.match?(/\bdef\s+(self\.)?#{Regexp.escape(written)}/)

  receiver = (call.defined_class.singleton_class? || Module === call.self ? singleton_class_of : class_of).bind_call(call.self)
  next unless receiver.method_defined?(name) || receiver.private_method_defined?(name)

  methods = Enumerator.produce(receiver.instance_method(name), &:super_method).take_while(&:itself)
  targets = methods.filter_map(&:source_location).filter_map { |file, first| place.call(file, first) }
  # An alias is declared where it is made, and Ruby gives only the original's place.
  if name != call.method_id && place.call(call.path, call.lineno)
    made = sources[call.path].index { |it| it.scrub.match?(/^\s*alias(_method)?[ (]+:?#{Regexp.escape(name)}[ ,]/) }
    targets << place.call(call.path, made + 1) if made
  end
  rows << [path.delete_prefix(root), from.lineno, name, targets.empty? ? "-" : targets.uniq.join("|")].join("\t")
end

trace.enable
at_exit do
  trace.disable
  File.write(ENV.fetch("ORACLE_OUT"), rows.uniq.sort.map { |row| "#{row}\n" }.join)
end
