<nodes>
    <node id="m0" x="-700" y="0" type="priority"/>
    <node id="m1" x="0" y="0" type="priority"/>
    <node id="m2" x="1400" y="0" type="zipper"/>
    <node id="m3" x="2800" y="0" type="zipper"/>
    <node id="m4" x="4200" y="0" type="zipper"/>
    <node id="m5" x="5600" y="0" type="zipper"/>
    <node id="m6" x="6200" y="0" type="priority"/>
    <node id="west1" x="250" y="-120"/>
    <node id="east1" x="1050" y="-120"/>
    <node id="west2" x="1650" y="-120"/>
    <node id="east2" x="2450" y="-120"/>
    <node id="west3" x="3050" y="-120"/>
    <node id="east3" x="3850" y="-120"/>
    <node id="west4" x="4450" y="-120"/>
    <node id="east4" x="5250" y="-120"/>
</nodes>
