# Mix loads this in place of the project's mix.exs. It defines a formatter for ExUnit, and hands over.
defmodule GitPf.Formatter do
  use GenServer
  @events Path.join(__DIR__, "events.jsonl")

  def init(_) do
    note(kind: "start")
    {:ok, nil}
  end

  def handle_cast({:test_finished, test}, state) do
    {outcome, output} = outcome(test)
    # A doctest's number changes when another is written above it.
    name = test.name |> to_string() |> String.replace_prefix("test ", "") |> String.replace(~r/^(doctest .*) \(\d+\)$/, "\\1")
    note(kind: "test", file: test.tags.file, path: [inspect(test.module), name], outcome: outcome, output: output)
    {:noreply, state}
  end

  def handle_cast(_, state), do: {:noreply, state}

  defp outcome(%{state: nil}), do: {"passed", ""}
  defp outcome(%{state: {:failed, failures}} = test), do: {"failed", explain(test, failures)}
  defp outcome(%{state: {:invalid, %{state: {:failed, failures}}}} = test), do: {"failed", explain(test, failures)}
  defp outcome(%{state: {:invalid, _}}), do: {"failed", "setup_all failed"}
  defp outcome(_), do: {"skipped", ""}

  defp explain(test, failures) do
    test |> ExUnit.Formatter.format_test_failure(failures, 1, 80, fn _, text -> text end) |> String.slice(0, 8000)
  end

  defp note(fields) do
    File.write!(@events, ["{", Enum.map_join(fields, ",", fn {key, value} -> ~s("#{key}":) <> json(value) end), "}\n"], [:append])
  end

  defp json(items) when is_list(items), do: "[" <> Enum.map_join(items, ",", &json/1) <> "]"
  defp json(text), do: "\"" <> for(<<byte <- text>>, into: "", do: escape(byte)) <> "\""

  defp escape(byte) when byte < 32 or byte in [?", ?\\], do: "\\u00" <> Base.encode16(<<byte>>)
  defp escape(byte), do: <<byte>>
end

System.delete_env("MIX_EXS")
Code.compile_file("mix.exs")
