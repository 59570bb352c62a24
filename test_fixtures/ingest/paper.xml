<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Publishing DTD v1.2 20190208//EN" "JATS-journalpublishing1.dtd">
<article xmlns:mml="http://www.w3.org/1998/Math/MathML">
  <front><article-meta>
    <article-id pub-id-type="doi">10.5555/glass.1</article-id>
    <title-group><article-title>Density of Na<sub>2</sub>O glasses</article-title></title-group>
    <abstract><title>Abstract</title><p>Two glasses were melted.</p></abstract>
  </article-meta></front>
  <body><sec><label>1</label><title>Results</title>
    <p>The index is 1.52<sup><xref ref-type="bibr" rid="r1">17</xref></sup> and the conductivity
    <table-wrap>
      <label>Table 1</label>
      <caption><p>Compositions of the glasses</p></caption>
      <table>
        <thead>
          <tr><th rowspan="2">Glass</th><th colspan="2">Oxide (mol%)</th><th rowspan="2">Density (g cm<sup>&minus;3</sup>)</th></tr>
          <tr><th>SiO<sub>2</sub></th><th>Na<sub>2</sub>O</th></tr>
        </thead>
        <tbody>
          <tr><td>G1</td><td>72.5</td><td>27.5</td><td>2.45<xref ref-type="table-fn" rid="n1"><sup>a</sup></xref></td></tr>
          <tr><td>G2</td><td>80</td><td>20</td><td>2.38</td></tr>
        </tbody>
      </table>
      <table-wrap-foot><fn id="n1"><label>a</label><p>Measured in water.</p></fn></table-wrap-foot>
    </table-wrap>
    is <inline-formula><mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>3</mml:mn></mml:msup></mml:math></inline-formula> S/cm.</p>
  </sec></body>
  <back><ref-list><title>References</title><ref id="r1"><mixed-citation>A. Author, An older paper.</mixed-citation></ref></ref-list></back>
</article>
