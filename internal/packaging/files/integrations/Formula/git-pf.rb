class GitPf < Formula
  desc "<<%.Description%>>"
  version "<<%.Version%>>"
<<%- range .Archives%>><<%if ne .OS "windows"%>>

  if OS.<<%if eq .OS "darwin"%>>mac<<%else%>>linux<<%end%>>? && Hardware::CPU.<<%if eq .Arch "arm64"%>>arm<<%else%>>intel<<%end%>>?
    url "<<%$.Address .%>>"
    sha256 "<<%.Sum%>>"
  end
<<%- end%>><<%end%>>

  def install
    prefix.install "bin", "share"
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/git-pf --version")
  end
end
