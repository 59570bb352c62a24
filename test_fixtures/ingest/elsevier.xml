<full-text-retrieval-response xmlns="http://www.elsevier.com/xml/svapi/article/dtd" xmlns:xocs="http://www.elsevier.com/xml/xocs/dtd" xmlns:ce="http://www.elsevier.com/xml/common/dtd" xmlns:mml="http://www.w3.org/1998/Math/MathML">
  <originalText><xocs:doc><xocs:meta><xocs:doi>10.5555/glass.1</xocs:doi></xocs:meta><xocs:serial-item>
    <article xmlns="http://www.elsevier.com/xml/ja/dtd">
      <ce:floats>
        <ce:table xmlns="http://www.elsevier.com/xml/common/cals/dtd" id="t1">
          <ce:label>Table 1</ce:label>
          <ce:caption><ce:simple-para>Compositions of the glasses</ce:simple-para></ce:caption>
          <tgroup cols="4">
            <colspec colname="c1"/><colspec colname="c2"/><colspec colname="c3"/><colspec colname="c4"/>
            <thead>
              <row><entry morerows="1">Glass</entry><entry namest="c2" nameend="c3">Oxide (mol%)</entry><entry morerows="1">Density (g<ce:hsp sp="0.25"/>cm<ce:sup>−3</ce:sup>)</entry></row>
              <row><entry colname="c2"><ce:bold>SiO</ce:bold>
                <ce:inf>2</ce:inf></entry><entry>Na<ce:inf>2</ce:inf>O</entry></row>
            </thead>
            <tbody>
              <row><entry>G1</entry><entry>72.5</entry><entry>27.5</entry><entry>2.45<ce:cross-ref refid="n1"><ce:sup>a</ce:sup></ce:cross-ref></entry></row>
              <row><entry>G2</entry><entry>80</entry><entry>20</entry><entry>2.38</entry></row>
            </tbody>
          </tgroup>
          <ce:table-footnote id="n1"><ce:label>a</ce:label><ce:note-para>Measured in water.</ce:note-para></ce:table-footnote>
        </ce:table>
      </ce:floats>
      <head>
        <ce:title>Density of Na<ce:inf>2</ce:inf>O glasses</ce:title>
        <ce:abstract><ce:section-title>Abstract</ce:section-title><ce:abstract-sec><ce:simple-para>Two glasses were melted.</ce:simple-para></ce:abstract-sec></ce:abstract>
      </head>
      <body><ce:sections><ce:section><ce:label>1</ce:label><ce:section-title>Results</ce:section-title>
        <ce:para>The index is 1.52<ce:cross-ref refid="r1"><ce:sup>17</ce:sup></ce:cross-ref> and the conductivity is 10<ce:sup>3</ce:sup><ce:hsp sp="0.25"/>S/cm.<ce:float-anchor refid="t1"/></ce:para>
      </ce:section></ce:sections></body>
      <tail><ce:bibliography><ce:bib-reference id="r1"><ce:label>17</ce:label>A. Author, An older paper.</ce:bib-reference></ce:bibliography></tail>
    </article>
  </xocs:serial-item></xocs:doc></originalText>
</full-text-retrieval-response>
