<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up paper for the demo. Its numbers are not measurements. -->
<article>
  <front><article-meta>
    <title-group><article-title>Niobium in zinc tellurite glasses</article-title></title-group>
    <abstract><p>Niobium oxide stiffens the network of zinc tellurite glass and raises its glass transition temperature.</p></abstract>
  </article-meta></front>
  <body>
    <sec><title>Introduction</title>
      <p>Crystalline ZnO has a band gap of 3.3 eV. Glass fibres outlast polymer ones, since polystyrene has a glass transition temperature of only 100 °C.</p>
    </sec>
    <sec><title>Experimental</title>
      <p>Glasses of composition (80−<italic>x</italic>)TeO<sub>2</sub>–20ZnO–<italic>x</italic>Nb<sub>2</sub>O<sub>5</sub> (mol%) were prepared by melt quenching. Powders of TeO<sub>2</sub> (99.9%), ZnO and Nb<sub>2</sub>O<sub>5</sub> were mixed in an agate mortar. The mixture was melted in a platinum crucible at 850 °C for 30 min in air. The melt was poured into a steel mould and annealed at 300 °C for 2 h.</p>
    </sec>
    <sec><title>Results</title>
      <p>Table 1 gives the properties of the glasses, and Table 2 the analysis of the mould.</p>
      <table-wrap><label>Table 1</label><caption><p>Density and glass transition temperature of the glasses.</p></caption>
        <table>
          <thead><tr><th>Glass</th><th><italic>x</italic></th><th>ρ (kg m<sup>−3</sup>)</th><th><italic>T</italic><sub>g</sub> (°C)</th></tr></thead>
          <tbody>
            <tr><td>TZN0</td><td>0</td><td>5520 ± 10</td><td>318</td></tr>
            <tr><td>TZN5</td><td>5</td><td>5430 ± 10</td><td>352</td></tr>
            <tr><td>TZN10</td><td>10</td><td>5350 ± 10</td><td>389</td></tr>
          </tbody>
        </table>
      </table-wrap>
      <table-wrap><label>Table 2</label><caption><p>Chemical composition of the mould steel (wt.%).</p></caption>
        <table>
          <thead><tr><th>Steel</th><th>C</th><th>Cr</th><th>Ni</th><th>S</th><th>Fe</th></tr></thead>
          <tbody><tr><td>M1</td><td>0.05</td><td>18.2</td><td>8.1</td><td>&lt;0.01</td><td>Bal.</td></tr></tbody>
        </table>
      </table-wrap>
    </sec>
  </body>
</article>
